"""The saved model: predicting, explaining, calibrating, and the `.qspr` file."""
