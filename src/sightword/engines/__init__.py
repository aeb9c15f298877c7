"""What turns sentences, hints and pictures into candidate translations."""
