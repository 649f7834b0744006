package dev.tenon.cluster.task;

import java.io.Serializable;

/** At most one batch of rows for one shuffle partition, encoded by {@link BatchCodec}. */
public record ShuffleBlock(int partition, byte[] bytes) implements Serializable {}
