/** The command line. As a module it can use only the public API of the engine. */
module dev.tenon.cli {
    requires com.fasterxml.jackson.core;
    requires de.siegmar.fastcsv;
    requires dev.tenon;
    requires org.apache.commons.cli;
    requires org.jline.reader;
    requires org.jline.terminal;
}
