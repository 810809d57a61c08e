version: 1

languages:
  it:
    name: Italian
    train: [ud-it-partut-train, ud-it-partut-dev, ud-it-isdt-dev]
    test: [ud-it-isdt-test]
    full_train: [ud-it-isdt-train, ud-it-isdt-dev]
    gold: [ud-it-vit-dev, ud-it-vit-test]
    wordlist: northeuralex
    wordlist_code: ita
    wordnets: [wordnet-it, wiktionary-it]
    spelling:
      # Older print has più and perché with the other accent, and an acute accent for the apostrophe.
      letters: {í: ì, ú: ù, chè: ché, nè: né, Nè: Né, sè: sé, ´: "'", "\x97": —}
    nouns:
      stress_accents: true

datasets:
  eltec-it:
    title: ELTeC Italian novels
    holds: [text]
    licence: texts public domain, markup CC BY 4.0
    credit: European Literary Text Collection, COST Action Distant Reading (CA16204)
    include: level1/*.xml
    approximate: {megabytes: 32, words: 5_500_000}
    mirror:
      path: text/it/eltec.txt.xz
      checksum: sha256:fdf766b1e2e2970129a3a87d566dac346c2426ad1b208c96bf40ab15fdbd4ba3
    download:
      url: https://github.com/COST-ELTeC/ELTeC-ita/archive/100a4851ed1a1092f082c0ecd109f621c8f62ed4.tar.gz
      filename: ELTeC-ita.tar.gz
      checksum: content:dbe972eb41913aa40383bdcd3939afd7cc81d54079d060f5d8edd1fccdb0e282
      convert:
        layout: tei
        checksum: sha256:821e689e6359970f0f50546f1c308f5e9ea4d874ddfc24c02b46da0893cde669

  wikipedia-it:
    title: Italian Wikipedia
    holds: [text]
    licence: CC BY-SA 4.0
    credit: The contributors of the Italian Wikipedia
    approximate: {megabytes: 4100, words: 800_000_000}
    download:
      url: https://dumps.wikimedia.org/other/mediawiki_content_current/itwiki/{date}/xml/bzip2/SHA256SUMS
      filename: itwiki-{date}
      parts: true
      by_hand: {files: [itwiki-*-pages-articles.xml.bz2]}

  ud-it-partut-train:
    title: UD Italian ParTUT, train
    holds: [treebank]
    licence: CC BY-NC-SA 4.0
    credit: &partut The contributors of UD_Italian-ParTUT, and the Universal Dependencies project
    mirror:
      path: ud/it/it_partut-ud-train.conllu.xz
      checksum: content:576ecef59bedbd740c6c8744af25726d5d279afac3555fa6a37c50ec7db1324d
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-ParTUT/5fcc2b37885c8609f2301358f55b18a62f90242b/it_partut-ud-train.conllu
      checksum: sha256:576ecef59bedbd740c6c8744af25726d5d279afac3555fa6a37c50ec7db1324d

  ud-it-partut-dev:
    title: UD Italian ParTUT, dev
    holds: [treebank]
    licence: CC BY-NC-SA 4.0
    credit: *partut
    mirror:
      path: ud/it/it_partut-ud-dev.conllu.xz
      checksum: content:c6542e547447df403e54f314a61ec9f4a5e1e0d770dbcbdedb5ea8edcb6758fc
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-ParTUT/5fcc2b37885c8609f2301358f55b18a62f90242b/it_partut-ud-dev.conllu
      checksum: sha256:c6542e547447df403e54f314a61ec9f4a5e1e0d770dbcbdedb5ea8edcb6758fc

  ud-it-isdt-dev:
    title: UD Italian ISDT, dev
    holds: [treebank]
    licence: CC BY-NC-SA 3.0
    credit: &isdt The contributors of UD_Italian-ISDT, and the Universal Dependencies project
    mirror:
      path: ud/it/it_isdt-ud-dev.conllu.xz
      checksum: content:1bc7dda04c58a4d87e2e6607a0e612462b87e7da6dde56be610d3749521af744
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-ISDT/689c1bf3c7d132903d2196ac69b76a0933c90997/it_isdt-ud-dev.conllu
      checksum: sha256:1bc7dda04c58a4d87e2e6607a0e612462b87e7da6dde56be610d3749521af744

  ud-it-isdt-test:
    title: UD Italian ISDT, test
    holds: [treebank]
    licence: CC BY-NC-SA 3.0
    credit: *isdt
    mirror:
      path: ud/it/it_isdt-ud-test.conllu.xz
      checksum: content:cea8ca0e8d1ddf7ce509f10afff426d00e058982f49473e0744cd0ee477129e3
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-ISDT/689c1bf3c7d132903d2196ac69b76a0933c90997/it_isdt-ud-test.conllu
      checksum: sha256:cea8ca0e8d1ddf7ce509f10afff426d00e058982f49473e0744cd0ee477129e3

  ud-it-vit-dev:
    title: UD Italian VIT, dev
    holds: [treebank]
    licence: CC BY-NC-SA 3.0
    credit: &vit The contributors of UD_Italian-VIT, and the Universal Dependencies project
    mirror:
      path: ud/it/it_vit-ud-dev.conllu.xz
      checksum: content:d6e076afb639b4bee82f8caaaaed467cbd2c4f6ec2762aa0108ca865f97e0f3c
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-VIT/12fc5f682a677e87dac1923903ae954d8441f7b7/it_vit-ud-dev.conllu
      checksum: sha256:d6e076afb639b4bee82f8caaaaed467cbd2c4f6ec2762aa0108ca865f97e0f3c

  ud-it-vit-test:
    title: UD Italian VIT, test
    holds: [treebank]
    licence: CC BY-NC-SA 3.0
    credit: *vit
    mirror:
      path: ud/it/it_vit-ud-test.conllu.xz
      checksum: content:1569c1c28727e1f99d8246c57b0ffa61ae0442747599051bfbd0e63d7081503f
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-VIT/12fc5f682a677e87dac1923903ae954d8441f7b7/it_vit-ud-test.conllu
      checksum: sha256:1569c1c28727e1f99d8246c57b0ffa61ae0442747599051bfbd0e63d7081503f

  ud-it-isdt-train:
    title: UD Italian ISDT, train
    holds: [treebank]
    licence: CC BY-NC-SA 3.0
    credit: *isdt
    approximate: {megabytes: 22, words: 280_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Italian-ISDT/689c1bf3c7d132903d2196ac69b76a0933c90997/it_isdt-ud-train.conllu
      checksum: git-blob:e42cb82a082e2f272209585712f932cf3dedf645

  wordnet-it:
    title: MultiWordNet (Italian)
    holds: [wordnet]
    licence: CC BY 3.0
    credit: The makers of this wordnet, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-data-ita.tab.xz
      checksum: content:251ac0097ef81a7ed0d283f6852953106a37dbb8c1b9f93d87079641c271eafa
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/ita/wn-data-ita.tab
      checksum: sha256:251ac0097ef81a7ed0d283f6852953106a37dbb8c1b9f93d87079641c271eafa

  wiktionary-it:
    title: Italian wordnet from Wiktionary
    holds: [wordnet]
    licence: CC BY-SA
    credit: The contributors of Wiktionary, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-wikt-ita.tab.xz
      checksum: content:9f0ae8cf0d7f228288b44473b4dcf34674ddbf2df2c3e584516a38bf5b8b1046
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/wikt/wn-wikt-ita.tab
      checksum: sha256:9f0ae8cf0d7f228288b44473b4dcf34674ddbf2df2c3e584516a38bf5b8b1046
