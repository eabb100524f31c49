"""The command line, configuration file and compilation database, as one frozen value."""
