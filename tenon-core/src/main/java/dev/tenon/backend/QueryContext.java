package dev.tenon.backend;

import dev.tenon.error.Cancellation;
import dev.tenon.function.Environment;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.setting.Settings;

/** What one statement runs with. */
public record QueryContext(
        Settings settings, Environment environment, MemoryBudget memory, Cancellation cancellation) {}
