"""What the methods of training the parsed engine share."""
