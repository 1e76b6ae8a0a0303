"""Cluster Lab. Once installed, the libraries are `clusterlab.algorithms` and `clusterlab.data`."""
