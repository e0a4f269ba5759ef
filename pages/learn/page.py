"""Learn: six short lessons, each with one claim."""

from pages.learn import circle, failures, frame, metrics, overlap, probes, settling

frame.show([overlap.LESSON, probes.LESSON, circle.LESSON, settling.LESSON, failures.LESSON, metrics.LESSON])
