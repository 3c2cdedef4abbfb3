"""Inventory, example graphs and fitted predictor: training, tagging, saving and loading."""
