"""What each SYCL and standard function does, by qualified name. Analyses ask here, and never test a name."""
