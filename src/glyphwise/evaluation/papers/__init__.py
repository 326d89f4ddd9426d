"""The experiments of published papers, run again with their claims beside our figures."""
