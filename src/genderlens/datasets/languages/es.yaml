version: 1

languages:
  es:
    name: Spanish
    train: [ud-es-ancora-dev]
    test: [ud-es-ancora-test]
    full_train: [ud-es-ancora-train, ud-es-ancora-dev]
    wordlist: northeuralex
    wordlist_code: spa
    wordnets: [wordnet-es, wiktionary-es]

datasets:
  eltec-es:
    title: ELTeC Spanish novels
    holds: [text, dated]
    licence: texts public domain, markup CC BY 4.0
    credit: European Literary Text Collection, COST Action Distant Reading (CA16204)
    include: level1/*.xml
    approximate: {megabytes: 47, words: 8_700_000}
    mirror:
      path: text/es/ELTeC-spa-level1.tar.xz
      checksum: &eltec-es content:228f0c9829b012a7e2bd1f082538f6cf306c88cc944fc2bb33fc30c755544edc
    download:
      url: https://github.com/COST-ELTeC/ELTeC-spa/archive/83e2a22d5ef66f96e59f47f7ef810358c4236322.tar.gz
      filename: ELTeC-spa.tar.gz
      checksum: *eltec-es

  wikipedia-es:
    title: Spanish Wikipedia
    holds: [text]
    licence: CC BY-SA 4.0
    credit: The contributors of the Spanish Wikipedia
    approximate: {megabytes: 4800, words: 950_000_000}
    download:
      url: https://dumps.wikimedia.org/other/mediawiki_content_current/eswiki/{date}/xml/bzip2/SHA256SUMS
      filename: eswiki-{date}
      parts: true
      by_hand: {files: [eswiki-*-pages-articles.xml.bz2]}

  ud-es-ancora-dev:
    title: UD Spanish AnCora, dev
    holds: [treebank]
    licence: GPL 3.0 at this revision
    credit: &ancora The contributors of UD_Spanish-AnCora, and the Universal Dependencies project
    mirror:
      path: ud/es/es_ancora-ud-dev.conllu.xz
      checksum: content:1602ff81115efb48c38dc5f3344f2d7905f74cef5934b5df4607ed0e8307f6dd
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Spanish-AnCora/642d3bc39e95aa2bec6bd799e53a604f46cc77be/es_ancora-ud-dev.conllu
      checksum: sha256:1602ff81115efb48c38dc5f3344f2d7905f74cef5934b5df4607ed0e8307f6dd

  ud-es-ancora-test:
    title: UD Spanish AnCora, test
    holds: [treebank]
    licence: GPL 3.0 at this revision
    credit: *ancora
    mirror:
      path: ud/es/es_ancora-ud-test.conllu.xz
      checksum: content:9453e9192fabda85eefecb0ff482a1fbf72b97623dfb6cf1cb2469264fea741a
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Spanish-AnCora/642d3bc39e95aa2bec6bd799e53a604f46cc77be/es_ancora-ud-test.conllu
      checksum: sha256:9453e9192fabda85eefecb0ff482a1fbf72b97623dfb6cf1cb2469264fea741a

  ud-es-ancora-train:
    title: UD Spanish AnCora, train
    holds: [treebank]
    licence: GPL 3.0 at this revision
    credit: *ancora
    approximate: {megabytes: 36, words: 450_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Spanish-AnCora/642d3bc39e95aa2bec6bd799e53a604f46cc77be/es_ancora-ud-train.conllu
      checksum: git-blob:975eb92833bbcfbb638b3e6577e40e347e83e7b7

  wordnet-es:
    title: Multilingual Central Repository (Spanish)
    holds: [wordnet]
    licence: CC BY 3.0
    credit: The makers of this wordnet, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-data-spa.tab.xz
      checksum: content:0ce521309a14ae84221c823188ff3f821a54ea3f4efd82e63bb373622670f9ec
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/291d2c211b767ff10c17a7eea22d521577001ff6/wns/mcr/wn-data-spa.tab
      checksum: sha256:0ce521309a14ae84221c823188ff3f821a54ea3f4efd82e63bb373622670f9ec

  wiktionary-es:
    title: Spanish wordnet from Wiktionary
    holds: [wordnet]
    licence: CC BY-SA
    credit: The contributors of Wiktionary, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-wikt-spa.tab.xz
      checksum: content:d8c26d7c7f2e1666af5db8b04d7400e53d04b3fae42462d325b6c128a51ec8c4
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/wikt/wn-wikt-spa.tab
      checksum: sha256:d8c26d7c7f2e1666af5db8b04d7400e53d04b3fae42462d325b6c128a51ec8c4
