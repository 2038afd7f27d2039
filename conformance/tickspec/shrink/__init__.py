"""Makes a failing case as short and plain as it can be."""
