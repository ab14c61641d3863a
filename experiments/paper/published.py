"""NPMI, I-RBO and TU as Li et al. (2023) print them. Tables 1 and 3 are means over K = 25, 50, 75, 100 and 150."""

_TABLE1 = {  # 20 Newsgroups, Wiki20K, GoogleNews
    ("lda", "none"): [(.0426, .9880, .8077), (-.0470, .9934, .8664), (-.2030, .9973, .9065)],
    ("prodlda", "none"): [(.0730, .9923, .7739), (.1712, .9948, .7674), (.0919, .9974, .8460)],
    ("combined", "none"): [(.0855, .9922, .7705), (.1764, .9941, .7509), (.1062, .9943, .7498)],
    ("zeroshot", "none"): [(.1008, .9910, .7214), (.1783, .9916, .6999), (.1218, .9967, .8200)],
    ("prodlda", "coherence"): [(.1233, .9916, .7526), (.2386, .9905, .6933), (.1236, .9973, .8400)],
    ("combined", "coherence"): [(.1301, .9910, .7477), (.2392, .9890, .6748), (.1378, .9938, .7421)],
    ("zeroshot", "coherence"): [(.1456, .9895, .6975), (.2455, .9862, .6350), (.1562, .9964, .8131)],
    ("prodlda", "diverse"): [(.1235, .9940, .7901), (.2367, .9929, .7556), (.1275, .9975, .8504)],
    ("combined", "diverse"): [(.1309, .9935, .7833), (.2404, .9918, .7366), (.1429, .9942, .7541)],
    ("zeroshot", "diverse"): [(.1482, .9919, .7343), (.2460, .9890, .6904), (.1569, .9967, .8228)],
}  # fmt: skip
TABLE1 = {
    (dataset, *method): figures
    for method, row in _TABLE1.items()
    for dataset, figures in zip(("20ng", "wiki20k", "googlenews"), row, strict=True)
}
TABLE3 = {  # ZeroShotTM on 20 Newsgroups, by lambda_d
    None: TABLE1["20ng", "zeroshot", "none"],
    0.5: TABLE1["20ng", "zeroshot", "coherence"],
    0.6: (.1428, .9908, .7198),
    0.7: TABLE1["20ng", "zeroshot", "diverse"],
    0.8: (.1443, .9925, .7499),
    0.9: (.1369, .9933, .7724),
    1.0: (.1193, .9951, .8086),
}  # fmt: skip
TABLE4 = {  # ZeroShotTM on 20 Newsgroups, by K, loss and whether MDKP follows
    (25, "none", False): (.1059, .9927, .9152), (25, "none", True): (.1481, .9991, .9804),
    (25, "diverse", False): (.1433, .9981, .9688), (25, "diverse", True): (.1657, .9989, .9808),
    (50, "none", False): (.1109, .9937, .8498), (50, "none", True): (.1578, .9983, .9452),
    (50, "diverse", False): (.1581, .9963, .8840), (50, "diverse", True): (.1783, .9985, .9500),
}  # fmt: skip
