from glyphwise.cli import main

main()
