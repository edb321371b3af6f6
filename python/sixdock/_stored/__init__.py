"""What earlier releases stored, brought up to the form of today. Only this knows the old forms."""
