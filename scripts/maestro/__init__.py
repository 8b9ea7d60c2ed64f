"""The program behind the mst plugin. Models judge; this code keeps the evidence."""

__version__ = "1.0.0"
