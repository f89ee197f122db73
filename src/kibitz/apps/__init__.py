"""The command line, UCI and the web app."""
