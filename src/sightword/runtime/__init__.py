"""Devices, precision, kernels, downloads and the cache."""
