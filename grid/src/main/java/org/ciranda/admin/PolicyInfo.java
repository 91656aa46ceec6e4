package org.ciranda.admin;

/**
 * A policy that a job or a node can name.
 *
 * @param family {@code allocation}, {@code verification}, {@code sharing} or {@code courtesy}
 */
public record PolicyInfo(String family, String name, String description) {}
