"""Can an inanimate noun's grammatical gender be predicted from its contexts? (Kann 2019)"""
