import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Joins two files through the driver. Run it from the folder that has examples/ in it. */
public class ThroughJdbc {
    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:tenon:?memory_limit=2GB");
                PreparedStatement query = connection.prepareStatement("""
                        SELECT c.name, sum(o.quantity)
                        FROM 'examples/data/orders.csv' o JOIN 'examples/data/customers.csv' c USING (customer_id)
                        WHERE c.country = ? GROUP BY c.name""")) {
            query.setString(1, "Canada");
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    System.out.println(rows.getString(1) + ": " + rows.getLong(2));
                }
            }
        }
    }
}
