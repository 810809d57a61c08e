"""How do words move along the gender direction over time? (Li, Bamler & Mandt)"""
