package dev.tenon.remote;

import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The same server through MySQL's own driver. */
@EnabledIfEnvironmentVariable(named = "TENON_MARIADB_PORT", matches = "\\d+")
class AttachMySqlDriverTest extends AttachMariaDbTest {
    @Override
    String url(int port) {
        return "jdbc:mysql://127.0.0.1:" + port + "/other_shop";
    }

    @Override
    String looseText() {
        return "VARCHAR(20) CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci";
    }
}
