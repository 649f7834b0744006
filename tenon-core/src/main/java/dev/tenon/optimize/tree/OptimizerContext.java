package dev.tenon.optimize.tree;

import dev.tenon.error.Cancellation;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.function.Environment;
import dev.tenon.plan.HintLog;
import dev.tenon.setting.Settings;

/** What is the same all through the planning of one statement. */
public record OptimizerContext(
        Settings settings, Environment environment, ColumnFactory columns, Cancellation cancellation, HintLog hints) {}
