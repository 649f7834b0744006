package dev.tenon.cluster.task;

import java.io.Serializable;

/** At most a batch of rows for one lane, as {@link BatchCodec} writes them. */
public record ShuffleBlock(int partition, byte[] bytes) implements Serializable {}
