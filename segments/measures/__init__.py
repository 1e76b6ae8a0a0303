"""What can be measured of a partition: arrays in, numbers out."""
