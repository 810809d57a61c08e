version: 1

languages:
  ro:
    name: Romanian
    train: [ud-ro-rrt-dev, ud-ro-simonero-dev]
    test: [ud-ro-rrt-test]
    full_train: [ud-ro-rrt-train, ud-ro-rrt-dev]
    gold: [ud-ro-simonero-test]
    wordlist: northeuralex
    wordlist_code: ron
    wordnets: [wiktionary-ro]
    spelling:
      letters: {
        ş: ș, Ş: Ș, ţ: ț, Ţ: Ț,
        # Before 1904: maĭ, sĕ, pămênt, ḑi, nópte, eŭ, and a silent ŭ after consonants.
        ĭ: i, ǐ: i, Ĭ: I, ĕ: ă, ě: ă, ê: î, ệ: î, ḑ: z, ȡ: z, ᶁ: z, "d\u032a": z, ó: oa, ό: oa, é: e,
        ǔ: ŭ, aŭ: au, ăŭ: ău, âŭ: âu, eŭ: eu, iŭ: iu, îŭ: îu, oŭ: ou, ŭ: "",
        # Stress on a verb's ending, and stand-ins for the apostrophe.
        à: a, ì: i, ù: u, ′: "'", "`": "'",
        # From 1953 to 1993, î stood for â.
        sînt: sunt, Sînt: Sunt,
        bî: bâ, cî: câ, dî: dâ, fî: fâ, gî: gâ, hî: hâ, jî: jâ, lî: lâ, mî: mâ,
        nî: nâ, pî: pâ, rî: râ, sî: sâ, șî: șâ, tî: tâ, țî: țâ, vî: vâ, zî: zâ,
        Bî: Bâ, Cî: Câ, Dî: Dâ, Fî: Fâ, Gî: Gâ, Hî: Hâ, Jî: Jâ, Lî: Lâ, Mî: Mâ,
        Nî: Nâ, Pî: Pâ, Rî: Râ, Sî: Sâ, Șî: Șâ, Tî: Tâ, Țî: Țâ, Vî: Vâ, Zî: Zâ,
      }
      strip_marks: true
    nouns:
      alternating_neuters: true
      genderless_plurals: true

datasets:
  eltec-ro:
    title: ELTeC Romanian novels
    holds: [text]
    licence: texts public domain, markup CC BY 4.0
    credit: European Literary Text Collection, COST Action Distant Reading (CA16204)
    include: level1/*.xml
    approximate: {megabytes: 115, words: 5_700_000}
    mirror:
      path: text/ro/eltec.txt.xz
      checksum: sha256:ce1f9fa0fe86f5f185e0aaa38e4414016088bc8b7433c42f96dbdcafc4cbb5af
    download:
      url: https://github.com/COST-ELTeC/ELTeC-rom/archive/418e9a9e92ade7656e191e71ccd99abf44e4763d.tar.gz
      filename: ELTeC-rom.tar.gz
      checksum: content:05f05ee649fec78df5a0b16fccc621a844eef25380574deb138e64c0605adb74
      convert:
        layout: tei
        checksum: sha256:aa963f3a3ab3fe9aaa4fa7b3cca92a6879926a23ec7c9e58e8a7c4bf1bd9fd7b

  wikipedia-ro:
    title: Romanian Wikipedia
    holds: [text]
    licence: CC BY-SA 4.0
    credit: The contributors of the Romanian Wikipedia
    approximate: {megabytes: 750, words: 120_000_000}
    download:
      url: https://dumps.wikimedia.org/other/mediawiki_content_current/rowiki/{date}/xml/bzip2/SHA256SUMS
      filename: rowiki-{date}
      parts: true
      by_hand: {files: [rowiki-*-pages-articles.xml.bz2]}

  ud-ro-rrt-dev:
    title: UD Romanian RRT, dev
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: &rrt The contributors of UD_Romanian-RRT, and the Universal Dependencies project
    mirror:
      path: ud/ro/ro_rrt-ud-dev.conllu.xz
      checksum: content:6e940a2dfd3c1ded9859f2fa5c9b1edb687cd0b4b9d99c6496f7cc729b8742d9
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Romanian-RRT/cc00bf852bc3c19ac345457eef8b3e5665392a72/ro_rrt-ud-dev.conllu
      checksum: sha256:6e940a2dfd3c1ded9859f2fa5c9b1edb687cd0b4b9d99c6496f7cc729b8742d9

  ud-ro-simonero-dev:
    title: UD Romanian SiMoNERo, dev
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: &simonero The contributors of UD_Romanian-SiMoNERo, and the Universal Dependencies project
    mirror:
      path: ud/ro/ro_simonero-ud-dev.conllu.xz
      checksum: content:5f1e22f302597408d5f2aae355571e0cef9897f639983c7f140aa7afc8ce4276
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Romanian-SiMoNERo/2762958bf407941a8df48a610f76e26365f41701/ro_simonero-ud-dev.conllu
      checksum: sha256:5f1e22f302597408d5f2aae355571e0cef9897f639983c7f140aa7afc8ce4276

  ud-ro-rrt-test:
    title: UD Romanian RRT, test
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *rrt
    mirror:
      path: ud/ro/ro_rrt-ud-test.conllu.xz
      checksum: content:9084ce9ae5f43d25ff39e66f42f3d2e41e85030891beccb1eb70fed444fbe3f4
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Romanian-RRT/cc00bf852bc3c19ac345457eef8b3e5665392a72/ro_rrt-ud-test.conllu
      checksum: sha256:9084ce9ae5f43d25ff39e66f42f3d2e41e85030891beccb1eb70fed444fbe3f4

  ud-ro-simonero-test:
    title: UD Romanian SiMoNERo, test
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *simonero
    mirror:
      path: ud/ro/ro_simonero-ud-test.conllu.xz
      checksum: content:dfe5c3f752ef3aa6eecfc8013555c6776e6f360d3d341777c7f6e1abd87984f4
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Romanian-SiMoNERo/2762958bf407941a8df48a610f76e26365f41701/ro_simonero-ud-test.conllu
      checksum: sha256:dfe5c3f752ef3aa6eecfc8013555c6776e6f360d3d341777c7f6e1abd87984f4

  ud-ro-rrt-train:
    title: UD Romanian RRT, train
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *rrt
    approximate: {megabytes: 15, words: 190_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Romanian-RRT/cc00bf852bc3c19ac345457eef8b3e5665392a72/ro_rrt-ud-train.conllu
      checksum: git-blob:53104d80f613f3df88b3b02dd72286576ce25228

  wiktionary-ro:
    title: Romanian wordnet from Wiktionary
    holds: [wordnet]
    licence: CC BY-SA
    credit: The contributors of Wiktionary, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-wikt-ron.tab.xz
      checksum: content:1787170f44ddf241da4ae89c7b32778a6b6fd0168a48737e6a5c6c6cacf52d9e
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/wikt/wn-wikt-ron.tab
      checksum: sha256:1787170f44ddf241da4ae89c7b32778a6b6fd0168a48737e6a5c6c6cacf52d9e
