"""The parts of upstream_drift.py."""
