"""Support vector machines: libsvm optimises, and BLAS computes the kernel."""
