/** Shows a physical plan, and the counters of its run, as text or JSON. */
@NullMarked
package dev.tenon.explain;

import org.jspecify.annotations.NullMarked;
