"""The workbench's project: a folder of pages, and what a person has said about them."""
