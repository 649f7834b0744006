package dev.tenon.io;

/**
 * A store for the URLs of one scheme, which {@link SchemeRouter} finds by {@link java.util.ServiceLoader}. Its paths are whole
 * URLs. It is serialized with each split, so it must hold no credentials.
 */
public interface UrlStore extends FileStore {
    /** In lower case, without {@code ://}. */
    String scheme();
}
