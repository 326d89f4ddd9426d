#!/usr/bin/env bash
# Try glyphwise as a user gets it: outside the clone, in fresh environments, with no extras.
# Usage: scripts/check_install.sh [PYTHON]. It installs the last commit, as a wheel and from git.
set -euo pipefail
clone=$(cd "$(dirname "$0")/.." && pwd)
python=${1:-python3}
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
cd "$work"
cp "$clone"/examples/numbers.* .

fails_with() {
  local wanted=$1
  shift
  if "$@" 2>said; then return 1; fi
  grep -F "$wanted" said
}

try() {
  local glyphwise=$1/bin/glyphwise
  "$glyphwise" read numbers.png | diff - numbers.gt.txt
  "$glyphwise" read numbers.png --model latin | grep -q 2718
  "$glyphwise" read numbers.png --model devanagari >/dev/null
  "$glyphwise" writers verify numbers.png numbers.png >/dev/null
  "$1/bin/python" -c 'import numpy, sklearn.datasets as sets
digits = sets.load_digits()
numpy.savez("digits.npz", images=digits.images[:300], labels=digits.target[:300])'
  "$glyphwise" train digits.npz -o mine.gw
  "$glyphwise" compare digits.npz --features hog --classifiers knn --no-cache -o report.html

  mkdir -p lines && cp numbers.* lines/
  fails_with 'pip install "glyphwise[lines]"' "$glyphwise" train lines -o lines.gw
  fails_with 'pip install "glyphwise[workbench]"' "$glyphwise" workbench project
  fails_with 'pip install "glyphwise[cluster]"' "$glyphwise" compare digits.npz --no-cache --cluster tcp://localhost:1
}

"$python" -m venv from-git
from-git/bin/pip install -q "git+file://$clone"
try from-git

git clone -q "$clone" source
from-git/bin/pip wheel -q --no-deps ./source
"$python" -m venv from-wheel
from-wheel/bin/pip install -q glyphwise-*.whl
chmod -R a-w from-wheel
export XDG_CACHE_HOME=$work/cache
if [ "$(id -u)" = 0 ]; then
  # Root writes anywhere unless it gives up that right.
  export -f try fails_with
  setpriv --bounding-set=-dac_override bash -eo pipefail -c 'try from-wheel'
else
  try from-wheel
fi
test -z "$(find from-wheel -name '*.nbi')"
echo "Both installs work with $("$python" --version)."
