"""The parts of chart.py."""
