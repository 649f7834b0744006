package dev.tenon.cluster.task;

import java.io.Serializable;
import java.util.Map;

/** The feeds of one task, by the positions of their leaves. A part of the plan in which no leaf has one gives no rows. */
public record TaskInput(int number, Map<Integer, LeafInput> leaves) implements Serializable {}
