/** Morsel-driven push pipelines, the scheduler of one query's pipelines, and the worker pool that queries share. */
@NullMarked
package dev.tenon.execute.pipeline;

import org.jspecify.annotations.NullMarked;
