/**
 * The embedded engine and its JDBC driver. The API is {@code dev.tenon.session} and {@code dev.tenon.jdbc}; a public
 * class in any other package is internal.
 */
// Some dependencies have no module descriptor, and dev.tenon.spark is built after this module.
@SuppressWarnings({"requires-automatic", "module"})
module dev.tenon {
    requires transitive java.sql;
    requires static transitive org.jspecify;
    requires aircompressor;
    requires com.fasterxml.jackson.core;
    requires dec; // Brotli
    requires org.antlr.antlr4.runtime;
    requires parquet.format.structures;

    // On behalf of dependencies that cannot say so: Aircompressor uses Unsafe, and Parquet's Thrift loads SLF4J.
    requires jdk.unsupported;
    requires org.slf4j;

    exports dev.tenon.jdbc;
    exports dev.tenon.session;
    exports dev.tenon.cluster to
            dev.tenon.spark;
    exports dev.tenon.cluster.plan to
            dev.tenon.spark;
    exports dev.tenon.cluster.task to
            dev.tenon.spark;
    exports dev.tenon.error to
            dev.tenon.spark;
    exports dev.tenon.io to
            dev.tenon.spark;
    exports dev.tenon.setting to
            dev.tenon.spark;

    uses dev.tenon.cluster.Cluster.Provider;
    uses dev.tenon.format.FileFormat;
    uses dev.tenon.io.UrlStore;

    // The files in META-INF/services say the same for the class path.
    provides dev.tenon.format.FileFormat with
            dev.tenon.format.parquet.ParquetFormat,
            dev.tenon.format.csv.CsvFormat,
            dev.tenon.format.json.JsonFormat;
    provides java.sql.Driver with
            dev.tenon.jdbc.TenonDriver;
}
