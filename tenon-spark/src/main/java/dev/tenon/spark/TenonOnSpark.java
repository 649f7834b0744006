package dev.tenon.spark;

import dev.tenon.session.Database;
import dev.tenon.session.Session;
import dev.tenon.setting.Setting;
import org.apache.spark.SparkContext;

/** The entry point for an application that has its own {@link SparkContext}. */
public final class TenonOnSpark {
    private TenonOnSpark() {}

    /** A session whose statements run as jobs of this context. Tenon neither configures nor stops it. */
    public static Session openSession(Database database, SparkContext spark) {
        if (spark.isStopped()) {
            throw new IllegalArgumentException("The SparkContext has been stopped");
        }
        Session session = database.openSession();
        session.set(Setting.CLUSTER.name(), spark.master());
        return session;
    }
}
