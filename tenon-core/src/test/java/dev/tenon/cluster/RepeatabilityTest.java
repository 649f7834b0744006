package dev.tenon.cluster;

import static dev.tenon.cluster.plan.Repeatability.isRepeatable;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalValues;
import java.util.List;
import org.junit.jupiter.api.Test;

class RepeatabilityTest {
    private static final PhysicalPlan ROWS = new PhysicalValues(List.of(), List.of(), 0);

    @Test
    void filtersAndFullSortsAreRepeatable() {
        assertThat(isRepeatable(new PhysicalFilter(ROWS, Literal.TRUE, 0))).isTrue();
        assertThat(isRepeatable(new PhysicalSort(ROWS, List.of(), 0, LogicalLimit.ALL, 0)))
                .isTrue();
    }

    @Test
    void aNodeThatChoosesAmongTiesIsNotRepeatableAtAnyDepth() {
        assertThat(isRepeatable(new PhysicalFilter(new PhysicalLimit(ROWS, 0, 1, 0), Literal.TRUE, 0)))
                .isFalse();
        assertThat(isRepeatable(new PhysicalSort(ROWS, List.of(), 0, 1, 0))).isFalse();
        assertThat(isRepeatable(new PhysicalSort(ROWS, List.of(), 1, LogicalLimit.ALL, 0)))
                .isFalse();
    }
}
