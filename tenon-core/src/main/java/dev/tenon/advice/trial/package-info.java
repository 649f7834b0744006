/** Runs queries in a sandbox under a time cap, for their counters and a checksum of their rows. */
@NullMarked
package dev.tenon.advice.trial;

import org.jspecify.annotations.NullMarked;
