/** Runs queries on trial: in private, with a time cap, and for their counters and a digest of their rows. */
@NullMarked
package dev.tenon.advice.trial;

import org.jspecify.annotations.NullMarked;
