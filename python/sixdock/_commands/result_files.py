"""The files that each command writes, with which its help ends.

In a name, N stands for a number, and NAME for a model's.
"""

_REPORT = {
    "report.html": "the answer, to open in a browser",
    "sixdock-report.json": "what sixdock report makes that from; scripts can read its assessment",
}
_IN_A_MAP = {
    "flipped.mrc, corrected.mrc": "the map in which the results lie, if it had to be corrected",
    "view.cxc": "opens the map and the models in ChimeraX",
}
_VALIDATION = {
    "residues.csv": "each residue's unfiltered cc, in a ball of 5 or the resolution if more",
    "domains.csv": "each domain's cc, share of atoms in density, turn and verdict; it is out with "
    "under a third of the best cc, under half of the best share, or a linker over 12 too long",
    "clashes.csv": "two subunits' pairs of heavy atoms within 2.2; with over 8 pairs of backbone "
    "atoms they interpenetrate",
    "fsc.csv": "the FSC of map and models, in a soft mask that leaves out unexplained neighbours",
    "unexplained.mrc": "the searched map, scaled from 0 to 1, less the models' density",
    "rebuild.csv": "after refining atoms: the stretches to rebuild, and those left out",
    "refined_residues.csv": "likewise each residue's shift, Q-score and B-factor",
    "refinement.csv": "likewise the held-out FSC, Q-score and geometry, before and after",
}
_FITS = {
    "fit_N.pdb": "the model in the best poses",
    "solutions.out": "each pose's cc, Fish-z, rel-z, centre and rotation R by rows; an atom a goes "
    "to R(a - c) + (x, y, z), where c is the mean of all atoms",
    "lcc.mrc": "the best cc with the model's centre at each voxel; after a refined fit, an "
    "estimate of the correlation with the whitened map",
}
_REFINED = {
    "probabilities.csv": "each refined pose's LLG, and the probability of the best",
    **_VALIDATION,
    **_IN_A_MAP,
}
_OF_A_MAP = {
    "fit_N.mrc": "for a model that is a map, in place of the files of atoms: it on the map's grid",
    "transforms.csv": "likewise each place's LLG, cc, and the matrix and shift that take it there",
}
_COUNTS = {
    "accessible_complexes.out": "the complexes that meet exactly k restraints, and at least k",
    "violations.out": "row k, column i: of those that meet at least k, the share that miss i",
    "z-score.out": "each such column's mean, deviation and z-score",
    "accessible_interaction_space.mrc": "the most restraints met with the ligand's centre there",
    "args.json": "every option's value",
}
_ANALYSES = {
    "pose_N.pdb": "with --dock: the ligand in the likeliest poses, 10 or more apart in RMSD",
    "poses.out": "their packing in nats, clash, contact, distances of links and probability",
    "verdicts.out": "with any analysis: each restraint's verdict, by how much the likely poses "
    "miss it, the first set that holds it, and its probability",
    "compatible_sets.out": "the first 100 sets of restraints that hold together, and the first "
    "with each restraint; a count of 0 means only between the grid's points",
    "set_N.pdb": "the ligand in a pose of each of the first ten",
    "exact_sets.out": "for sixdock drop: the complexes that meet each set and no more",
    "view.cxc, view.pml, view_receptor.pdb": "for ChimeraX and PyMOL; links are blue if kept, red "
    "if rejected, grey if set aside, and else orange",
    "interface.out": "with -is: the likely interface",
    "receptor_contacts.pdb, ligand_contacts.pdb": "its contacts, as B-factors",
    "receptor_interactions.txt, ligand_interactions.txt": "each selected residue's mean contacts "
    "in the complexes that meet at least k",
    "haddock_receptor.pdb, haddock_ligand.pdb, haddock_links.tbl": "the input for HADDOCK",
    "haddock_interface.tbl": "the interface as active residues, and those within 6.5 as passive",
    "occupancy_N.mrc": "with -oa: of the complexes that meet at least N, the share in which the "
    "ligand covers each voxel",
    "complexes.out": "with -wc: DisVis's list; an atom a goes to R(a - c) + (x, y, z), where c is "
    "the header's centre",
}
_LOG = "the command, what was read and assumed, and all that was printed"

FILES = {
    "sixdock fit": _REPORT | _FITS | _REFINED | _OF_A_MAP | {"fit.log": _LOG},
    "powerfit": _FITS | _REPORT | _REFINED | {"powerfit.log": _LOG},
    "sixdock dock": _REPORT | _ANALYSES | _COUNTS | {"dock.log": _LOG},
    "disvis": _REPORT | _COUNTS | _ANALYSES | {"disvis.log": _LOG},
    "sixdock assemble": {
        **_REPORT,
        "assembly.pdb": "all placed subunits, with a new id for a chain that repeats",
        "NAME.pdb, NAME_N.pdb": "each of them, and its copies",
        "assembly.csv": "for each copy: whether it was placed, its chains, rel-z and cc against "
        "the map less the others, gap, links met, and any doubt",
        "probabilities.csv": "each copy's LLG and probability; without a place, those of the guess",
        "guess.ent": "the placed subunits, and the likeliest poses of the rest that fit together",
        "likely.csv, likely_NAME_N.ent": "the best poses of those without a place; the ending "
        "keeps them out of *.pdb",
        **_VALIDATION,
        **_IN_A_MAP,
        "assemble.log": _LOG,
    },
    "sixdock screen": {
        **_REPORT,
        "screen.csv": "the models by falling LLG, with their scores and poses; then any errors",
        "matches.csv": "whether each is a match, its E-value, and its stage: fit, or glance if it "
        "had only the quick search, which leaves gap and copies at 0",
        "verdicts.csv": "whether its pose is sure, its share in density, the residues that misfit, "
        "its LLG and probability; copies are not checked for clashes",
        "fit_N.pdb": "the best models in their poses",
        **_IN_A_MAP,
        "screen.journal": "what is done, for a later run",
        "screen.log": _LOG,
    },
    "sixdock check": {
        **_REPORT,
        "models.csv": "each model's rank, links that hold, what chance would give, and clashes",
        "distances.csv": "each link's atoms, distance, bound and rows, in each model",
        "check.log": _LOG,
    },
    "sixdock network": {
        **_REPORT,
        "pairs.csv": "each pair's answer; its folder has its report, poses, interface and inputs",
        "verdicts.csv": "each link's verdict, probability and row in the table",
        "network.log": _LOG,
    },
    "disvis-complexes": {
        "complex_N.pdb": "both molecules; a chain of the ligand is renamed if its id is taken",
        "cluster_N.pdb": "with --cluster: the centres; the complex with the most neighbours takes "
        "them as a cluster, and so on among the rest",
        "clusters.out": "each cluster's population, centre, width and members",
    },
}
