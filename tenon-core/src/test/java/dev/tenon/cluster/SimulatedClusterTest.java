package dev.tenon.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.SimulatedCluster;
import dev.tenon.testing.Sql;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract in one JVM, and the loss of all shuffled rows at each moment of a statement. */
class SimulatedClusterTest extends ClusterContract {
    @Override
    protected String url() {
        return "simulated:2:0";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*), sum(u.sale) FROM auction u JOIN plain_account a ON u.seller = a.id GROUP BY a.region % 2 ORDER BY 1, 2",
                "SELECT sale FROM auction DISTRIBUTE BY rand()",
                "SELECT sum(n), count(*) FROM (SELECT count(*) AS n FROM auction GROUP BY random())",
                "SELECT count(*), sum(s.id) FROM (FROM plain_sale WHERE id < 3000) s FULL JOIN auction u ON s.promoter = u.seller",
                "SELECT count(*), sum(u.sale), sum(r.id) FROM auction u FULL JOIN region r ON u.seller % 7 > r.id"
            })
    void aQueryOutlivesTheLossOfItsShuffles(String query) throws Exception {
        set("join_distribution = 'shuffle'", "cluster_tasks = 2");
        List<String> expected = Sql.run(local, query);
        int task = 0;
        while (SimulatedCluster.losingOutputBefore(
                task, () -> assertThat(Sql.run(cluster, query)).containsExactlyInAnyOrderElementsOf(expected))) {
            task++;
        }
        assertThat(task).isGreaterThan(3);
    }

    @Test
    void aWriteOutlivesTheLossOfItsShuffles() throws Exception {
        set("cluster_tasks = 2");
        int task = 0;
        while (SimulatedCluster.losingOutputBefore(
                task,
                () -> Sql.run(
                        cluster, "CREATE OR REPLACE TABLE dealt AS SELECT * FROM auction DISTRIBUTE BY rand()"))) {
            assertThat(Sql.run(local, "SELECT count(*), count(DISTINCT sale) FROM dealt"))
                    .containsExactly("200 | 200");
            assertFilesHoldRows("dealt", 200);
            task++;
        }
        assertThat(task).isGreaterThan(3);
    }
}
