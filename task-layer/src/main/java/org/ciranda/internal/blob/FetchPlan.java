package org.ciranda.internal.blob;

/** How a download uses the sources that it is given. */
public enum FetchPlan {
    /** Many nodes may want the blob. The ring is asked who is fetching it already, and failing those, all sources are used at once. */
    SWARM,
    /** The first source is used, even if it is still fetching the blob itself. The others are for when it fails. */
    IN_ORDER,
    /** Only a source that has the blob now is of use. Nodes that each lack it then do not wait for one another. */
    AT_HAND
}
