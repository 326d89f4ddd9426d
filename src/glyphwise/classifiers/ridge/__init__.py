"""The default classifier: kernel ridge on chosen centres, refined to a squared hinge."""
