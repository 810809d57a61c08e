version: 1

languages:
  pl:
    name: Polish
    train: [ud-pl-pdb-dev]
    test: [ud-pl-pdb-test]
    full_train: [ud-pl-pdb-train, ud-pl-pdb-dev]
    gold: [ud-pl-lfg-dev, ud-pl-lfg-test]
    wordlist: northeuralex
    wordlist_code: pol
    wordnets: [wordnet-pl, wiktionary-pl]
    spelling:
      # Novels before 1891 write téż and jéj.
      letters: {é: e, É: E}
    nouns:
      genderless_plurals: true

datasets:
  eltec-pl:
    title: ELTeC Polish novels
    holds: [text]
    licence: public domain
    credit: European Literary Text Collection, COST Action Distant Reading (CA16204)
    include: level1/*.xml
    approximate: {megabytes: 105, words: 8_500_000}
    mirror:
      path: text/pl/eltec.txt.xz
      checksum: sha256:fa1fb00d2ad143270fd0c5f20ff06e3fa62519b85ec6d9dca0d54cc247fb03b9
    download:
      url: https://github.com/COST-ELTeC/ELTeC-pol/archive/95fe196e35720b3de9644ef3ef1d1bb242bae99a.tar.gz
      filename: ELTeC-pol.tar.gz
      checksum: content:5482926347c4a23e0fa6278db4c2ebe277536828c5d9a4217e01d0c211871cd5
      convert:
        layout: tei
        checksum: sha256:b8a62dc68a3b5e3e99d2978d7dcbdfc666ef0927bf8b249814d711697da07b65

  wikipedia-pl:
    title: Polish Wikipedia
    holds: [text]
    licence: CC BY-SA 4.0
    credit: The contributors of the Polish Wikipedia
    approximate: {megabytes: 2600, words: 400_000_000}
    download:
      url: https://dumps.wikimedia.org/other/mediawiki_content_current/plwiki/{date}/xml/bzip2/SHA256SUMS
      filename: plwiki-{date}
      parts: true
      by_hand: {files: [plwiki-*-pages-articles.xml.bz2]}

  ud-pl-pdb-dev:
    title: UD Polish PDB, dev
    holds: [treebank]
    licence: CC BY-NC-SA 4.0
    credit: &pdb The contributors of UD_Polish-PDB, and the Universal Dependencies project
    mirror:
      path: ud/pl/pl_pdb-ud-dev.conllu.xz
      checksum: content:6cefae9603315282aca4d70f394d965040e67b462993cc7b8903e543a18046b4
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Polish-PDB/27235e131faed50feb291faed1ff2fa5389a06be/pl_pdb-ud-dev.conllu
      checksum: sha256:6cefae9603315282aca4d70f394d965040e67b462993cc7b8903e543a18046b4

  ud-pl-pdb-test:
    title: UD Polish PDB, test
    holds: [treebank]
    licence: CC BY-NC-SA 4.0
    credit: *pdb
    mirror:
      path: ud/pl/pl_pdb-ud-test.conllu.xz
      checksum: content:867d178cd4194fff00894dd40098932f5e970a55229b1f9ea2b5620df06c7139
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Polish-PDB/27235e131faed50feb291faed1ff2fa5389a06be/pl_pdb-ud-test.conllu
      checksum: sha256:867d178cd4194fff00894dd40098932f5e970a55229b1f9ea2b5620df06c7139

  ud-pl-lfg-dev:
    title: UD Polish LFG, dev
    holds: [treebank]
    licence: GPL 3.0
    credit: &lfg The contributors of UD_Polish-LFG, and the Universal Dependencies project
    mirror:
      path: ud/pl/pl_lfg-ud-dev.conllu.xz
      checksum: content:70cd9b0b6360caa806e4c9380cdb5201f7419038832bf9d080051d4a143b1443
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Polish-LFG/7e859fe7edce4ac30afe8ca757bfa6c9c4c36c62/pl_lfg-ud-dev.conllu
      checksum: sha256:70cd9b0b6360caa806e4c9380cdb5201f7419038832bf9d080051d4a143b1443

  ud-pl-lfg-test:
    title: UD Polish LFG, test
    holds: [treebank]
    licence: GPL 3.0
    credit: *lfg
    mirror:
      path: ud/pl/pl_lfg-ud-test.conllu.xz
      checksum: content:e5ccf27d5b607bf71135f33126051c3b1514d15b0f7e1d1119e71ad9cee8c950
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Polish-LFG/7e859fe7edce4ac30afe8ca757bfa6c9c4c36c62/pl_lfg-ud-test.conllu
      checksum: sha256:e5ccf27d5b607bf71135f33126051c3b1514d15b0f7e1d1119e71ad9cee8c950

  ud-pl-pdb-train:
    title: UD Polish PDB, train
    holds: [treebank]
    licence: CC BY-NC-SA 4.0
    credit: *pdb
    approximate: {megabytes: 27, words: 280_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Polish-PDB/27235e131faed50feb291faed1ff2fa5389a06be/pl_pdb-ud-train.conllu
      checksum: git-blob:d72cda838f3f6187c05b03936cbaf6cd052590c8

  wordnet-pl:
    title: plWordNet
    holds: [wordnet]
    licence: the WordNet licence
    credit: The makers of this wordnet, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-data-pol.tab.xz
      checksum: content:0c9fc6d9f22f180f241895d2520f762423790e7df6f9438aaa42113da1eb6b10
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/pol/wn-data-pol.tab
      checksum: sha256:0c9fc6d9f22f180f241895d2520f762423790e7df6f9438aaa42113da1eb6b10

  wiktionary-pl:
    title: Polish wordnet from Wiktionary
    holds: [wordnet]
    licence: CC BY-SA
    credit: The contributors of Wiktionary, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-wikt-pol.tab.xz
      checksum: content:90b7c42cdeed3b79d2edf7bda4e368df331431e57503fbae844cd095cc8097de
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/wikt/wn-wikt-pol.tab
      checksum: sha256:90b7c42cdeed3b79d2edf7bda4e368df331431e57503fbae844cd095cc8097de
