"""A typed form of C++ functions that needs no Clang: what the front end gives, and every analysis reads."""
