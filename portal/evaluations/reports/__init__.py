"""The figures and tables of each experiment, as data that a page draws and an export writes."""
