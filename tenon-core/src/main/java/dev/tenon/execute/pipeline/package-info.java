/** Push pipelines over morsels, and the scheduler that runs a query's graph of them on a shared pool of threads. */
@NullMarked
package dev.tenon.execute.pipeline;

import org.jspecify.annotations.NullMarked;
