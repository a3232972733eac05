"""Soft and rigid bodies that push on each other. Start reading at ``stepper.py``.

Only a soft body that is given a world imports this, and with it the rigid engine.
"""
