"""The engine for machines with no graphics card: vector code for the rule, compiled when it is first used."""
